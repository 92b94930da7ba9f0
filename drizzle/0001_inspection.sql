CREATE TABLE `moments` (
	`root_id` text NOT NULL,
	`session_id` text NOT NULL,
	`seq` integer NOT NULL,
	`at` integer NOT NULL,
	`what` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `moments_by_root` ON `moments` (`root_id`,`at`);--> statement-breakpoint
ALTER TABLE `activations` ADD `started_at` integer;--> statement-breakpoint
ALTER TABLE `sessions` ADD `family_id` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `branch` text;--> statement-breakpoint
CREATE INDEX `sessions_by_family` ON `sessions` (`family_id`) WHERE family_id is not null;