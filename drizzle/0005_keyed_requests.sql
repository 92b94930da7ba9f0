CREATE TABLE `keyed_requests` (
	`id` text PRIMARY KEY NOT NULL,
	`fingerprint` text NOT NULL,
	`request_id` text NOT NULL,
	`sealed_answer` text,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `keyed_requests_by_age` ON `keyed_requests` (`created_at`);