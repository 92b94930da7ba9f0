CREATE TABLE `threads` (
	`id` text PRIMARY KEY NOT NULL,
	`root_id` text NOT NULL,
	`session_id` text NOT NULL,
	`seq` integer NOT NULL,
	`call_id` text,
	`subject` text NOT NULL,
	`shown_at` text,
	`comments` text NOT NULL,
	`resolved` text
);
--> statement-breakpoint
CREATE INDEX `threads_by_root` ON `threads` (`root_id`);--> statement-breakpoint
ALTER TABLE `shares` ADD `comments` integer DEFAULT false NOT NULL;