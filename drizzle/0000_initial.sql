CREATE TABLE `owner` (
	`id` integer PRIMARY KEY NOT NULL,
	`epoch` integer NOT NULL,
	`last_batch` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `settings` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `activations` (
	`id` text PRIMARY KEY NOT NULL,
	`child_id` text NOT NULL,
	`parent_id` text NOT NULL,
	`root_id` text NOT NULL,
	`number` integer NOT NULL,
	`key` text,
	`delivery` text NOT NULL,
	`owned_by` text NOT NULL,
	`quiet` integer NOT NULL,
	`schema` text,
	`created_at` integer NOT NULL,
	`worked_ms` integer NOT NULL,
	`working_since` integer,
	`attempts` text NOT NULL,
	`rejected_results` integer NOT NULL,
	`reminders` integer NOT NULL,
	`text_seq` integer,
	`result_seq` integer,
	`result_call_id` text,
	`stop_reason` text,
	`error` text,
	`cleanup_error` text,
	`settled_at` integer
);
--> statement-breakpoint
CREATE INDEX `activations_by_root` ON `activations` (`root_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `activations_key` ON `activations` (`parent_id`,`key`);--> statement-breakpoint
CREATE UNIQUE INDEX `activations_number` ON `activations` (`child_id`,`number`);--> statement-breakpoint
CREATE TABLE `catalog` (
	`child_id` text PRIMARY KEY NOT NULL,
	`parent_id` text NOT NULL,
	`root_id` text NOT NULL,
	`position` integer NOT NULL,
	`label` text NOT NULL,
	`provider` text NOT NULL,
	`mode` text NOT NULL,
	`call_id` text,
	`after_seq` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `catalog_order` ON `catalog` (`root_id`,`position`);--> statement-breakpoint
CREATE TABLE `inbox` (
	`session_id` text NOT NULL,
	`id` text NOT NULL,
	`root_id` text NOT NULL,
	`position` integer NOT NULL,
	`mode` text NOT NULL,
	`accepted_at` integer NOT NULL,
	`message` text,
	PRIMARY KEY(`session_id`, `id`)
);
--> statement-breakpoint
CREATE INDEX `inbox_pending` ON `inbox` (`root_id`,`position`) WHERE message is not null;--> statement-breakpoint
CREATE TABLE `messages` (
	`session_id` text NOT NULL,
	`seq` integer NOT NULL,
	`id` text NOT NULL,
	`role` text NOT NULL,
	`user_visible` integer NOT NULL,
	`agent_visible` integer NOT NULL,
	`created_at` integer NOT NULL,
	`author` text NOT NULL,
	`notes` text NOT NULL,
	`step` text,
	`parts` text NOT NULL,
	PRIMARY KEY(`session_id`, `seq`)
);
--> statement-breakpoint
CREATE TABLE `profiles` (
	`root_id` text NOT NULL,
	`hash` text NOT NULL,
	`profile` text NOT NULL,
	PRIMARY KEY(`root_id`, `hash`)
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`root_id` text NOT NULL,
	`parent_id` text,
	`owner_id` text NOT NULL,
	`persona` text NOT NULL,
	`tools` text,
	`inherited_seq` integer NOT NULL,
	`execution` text,
	`created_at` integer NOT NULL,
	`title` text,
	`visibility` text NOT NULL,
	`model` text,
	`delegation` text NOT NULL,
	`updated_at` integer NOT NULL,
	`phase` text NOT NULL,
	`last_seq` integer NOT NULL,
	`last_input` integer NOT NULL,
	`due_input` integer NOT NULL,
	`halted_seq` integer NOT NULL,
	`begun_calls` text NOT NULL,
	`steps` integer NOT NULL,
	`last_model` text,
	`usage` text NOT NULL,
	`tree_usage` text NOT NULL,
	`stop` text,
	`crashes` integer NOT NULL,
	`budget_from` text,
	`budget_pause` text
);
--> statement-breakpoint
CREATE INDEX `sessions_by_root` ON `sessions` (`root_id`);--> statement-breakpoint
CREATE INDEX `sessions_chats` ON `sessions` (`updated_at`,`id`) WHERE parent_id is null;--> statement-breakpoint
CREATE INDEX `sessions_unfinished` ON `sessions` (`root_id`) WHERE phase <> 'idle';