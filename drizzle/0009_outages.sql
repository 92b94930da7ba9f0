ALTER TABLE `sessions` ADD `hold` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `outage_pause` text;