ALTER TABLE `sessions` ADD `cap_pause` text;--> statement-breakpoint
CREATE INDEX `sessions_capped` ON `sessions` (`root_id`) WHERE cap_pause is not null;--> statement-breakpoint
ALTER TABLE `daily_usage` ADD `cache_savings` real DEFAULT 0 NOT NULL;--> statement-breakpoint
-- What the cache saved on earlier calls is not known, so each total starts at zero.
UPDATE sessions SET
  usage = json_set(usage, '$.cacheSavings', 0),
  tree_usage = json_set(tree_usage, '$.cacheSavings', 0),
  budget_from = json_set(budget_from, '$.cacheSavings', 0);
