ALTER TABLE `sessions` ADD `asker` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `sent_tools` text;