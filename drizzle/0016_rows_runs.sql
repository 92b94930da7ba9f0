ALTER TABLE `workflows` ADD `rows_job` text;--> statement-breakpoint
ALTER TABLE `workflows` ADD `rows_state` text;--> statement-breakpoint
CREATE INDEX `workflows_running` ON `workflows` (`root_id`) WHERE status = 'running';