ALTER TABLE `sessions` ADD `first_cwd` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `trial_id` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `trial` text;