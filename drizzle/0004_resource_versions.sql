ALTER TABLE `api_keys` ADD `version` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `invites` ADD `version` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `recipes` ADD `version` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `settings` ADD `version` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `saved_workflows` ADD `version` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
-- Each model's override gets a row, and so a version, of its own.
INSERT INTO `settings` (`name`, `value`)
SELECT 'model-override:' || (override.value ->> 'model'), override.value
FROM `settings`, json_each(`settings`.`value`, '$.overrides') override
WHERE `settings`.`name` = 'model-preferences';--> statement-breakpoint
UPDATE `settings` SET `value` = json_remove(`value`, '$.overrides') WHERE `name` = 'model-preferences';
