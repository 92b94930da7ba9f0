ALTER TABLE `activations` ADD `group` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `deferral` text;