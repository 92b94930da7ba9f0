ALTER TABLE `activations` ADD `opened_by` text;--> statement-breakpoint
ALTER TABLE `activations` ADD `retry_id` text;--> statement-breakpoint
ALTER TABLE `workflows` ADD `replays` integer DEFAULT 0 NOT NULL;