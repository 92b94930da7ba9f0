CREATE TABLE `api_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`token_hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`name` text NOT NULL,
	`ending` text NOT NULL,
	`last_used_at` integer,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_keys_token_hash_unique` ON `api_keys` (`token_hash`);--> statement-breakpoint
CREATE TABLE `audit_log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`actor_id` text NOT NULL,
	`actor_name` text NOT NULL,
	`action` text NOT NULL,
	`target` text NOT NULL,
	`detail` text
);
--> statement-breakpoint
CREATE TABLE `barred` (
	`name` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `identities` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`account_id` text NOT NULL,
	`password` text,
	`access_token` text,
	`refresh_token` text,
	`id_token` text,
	`access_token_expires_at` integer,
	`refresh_token_expires_at` integer,
	`scope` text,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `identities_by_user` ON `identities` (`user_id`);--> statement-breakpoint
CREATE TABLE `invites` (
	`id` text PRIMARY KEY NOT NULL,
	`token_hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`creator_id` text NOT NULL,
	`expires_at` integer NOT NULL,
	`role` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invites_token_hash_unique` ON `invites` (`token_hash`);--> statement-breakpoint
CREATE TABLE `reset_links` (
	`id` text PRIMARY KEY NOT NULL,
	`token_hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`creator_id` text NOT NULL,
	`expires_at` integer NOT NULL,
	`user_id` text NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `reset_links_token_hash_unique` ON `reset_links` (`token_hash`);--> statement-breakpoint
CREATE TABLE `sign_ins` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`expires_at` integer NOT NULL,
	`ip_address` text,
	`user_agent` text,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sign_ins_token_unique` ON `sign_ins` (`token`);--> statement-breakpoint
CREATE INDEX `sign_ins_by_user` ON `sign_ins` (`user_id`);--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`email_verified` integer NOT NULL,
	`image` text,
	`role` text NOT NULL,
	`is_first_admin` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `users_email_unique` ON `users` (`email`);--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `verifications_by_identifier` ON `verifications` (`identifier`);--> statement-breakpoint
CREATE TABLE `outputs` (
	`session_id` text NOT NULL,
	`call_id` text NOT NULL,
	`start` integer NOT NULL,
	`text` text NOT NULL,
	PRIMARY KEY(`session_id`, `call_id`, `start`)
);
--> statement-breakpoint
CREATE TABLE `workspaces` (
	`root_id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `recipe_versions` (
	`root_id` text NOT NULL,
	`version` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`root_id`, `version`)
);
--> statement-breakpoint
CREATE TABLE `recipes` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`owner_id` text NOT NULL,
	`updated_at` integer NOT NULL,
	`content` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `recipes_name_unique` ON `recipes` (`name`);--> statement-breakpoint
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
CREATE TABLE `frozen_rows` (
	`share_id` text NOT NULL,
	`position` integer NOT NULL,
	`copy` text NOT NULL,
	PRIMARY KEY(`share_id`, `position`)
);
--> statement-breakpoint
CREATE TABLE `shares` (
	`id` text PRIMARY KEY NOT NULL,
	`root_id` text NOT NULL,
	`session_id` text NOT NULL,
	`creator_id` text NOT NULL,
	`audience` text NOT NULL,
	`detail` text NOT NULL,
	`child_transcripts` integer NOT NULL,
	`frozen_at` integer,
	`expires_at` integer,
	`files` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `shares_by_root` ON `shares` (`root_id`);--> statement-breakpoint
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
	`queued_at` integer NOT NULL,
	`worked_ms` integer NOT NULL,
	`working_since` integer,
	`attempts` text NOT NULL,
	`rejected_results` integer NOT NULL,
	`reminders` integer NOT NULL,
	`text_seq` integer,
	`result_seq` integer,
	`result_call_id` text,
	`external` text,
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
CREATE TABLE `marks` (
	`person_id` text NOT NULL,
	`root_id` text NOT NULL,
	`shelf` text DEFAULT 'recent' NOT NULL,
	`read_count` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`root_id`, `person_id`)
);
--> statement-breakpoint
CREATE INDEX `marks_by_shelf` ON `marks` (`person_id`,`shelf`,`root_id`);--> statement-breakpoint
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
	`setup` text,
	`inherited_seq` integer NOT NULL,
	`execution` text,
	`created_at` integer NOT NULL,
	`title` text,
	`visibility` text NOT NULL,
	`model` text,
	`effort` text,
	`delegation` text NOT NULL,
	`updated_at` integer NOT NULL,
	`phase` text NOT NULL,
	`last_seq` integer NOT NULL,
	`last_input` integer NOT NULL,
	`due_input` integer NOT NULL,
	`halted_seq` integer NOT NULL,
	`begun_calls` text NOT NULL,
	`asks` text NOT NULL,
	`overflow` text,
	`steps` integer NOT NULL,
	`last_model` text,
	`cwd` text NOT NULL,
	`usage` text NOT NULL,
	`tree_usage` text NOT NULL,
	`member_ids` text NOT NULL,
	`answers` text NOT NULL,
	`is_named` integer NOT NULL,
	`news` text,
	`stop` text,
	`approvals` text NOT NULL,
	`standing_answers` text NOT NULL,
	`open_asks` integer NOT NULL,
	`ask_changes` integer NOT NULL,
	`crashes` integer NOT NULL,
	`budget_from` text,
	`budget_pause` text
);
--> statement-breakpoint
CREATE INDEX `sessions_by_root` ON `sessions` (`root_id`);--> statement-breakpoint
CREATE INDEX `sessions_chats` ON `sessions` (`updated_at`,`id`,`owner_id`,`visibility`,`member_ids`) WHERE parent_id is null;--> statement-breakpoint
CREATE INDEX `sessions_unfinished` ON `sessions` (`root_id`) WHERE phase <> 'idle';--> statement-breakpoint
CREATE TABLE `uploads` (
	`id` text PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`bytes` integer NOT NULL,
	`attachment` text NOT NULL,
	`placement` text
);
--> statement-breakpoint
CREATE TABLE `daily_usage` (
	`day` integer NOT NULL,
	`person_id` text NOT NULL,
	`model` text NOT NULL,
	`calls` integer NOT NULL,
	`input_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`cached_tokens` integer NOT NULL,
	`reasoning_tokens` integer NOT NULL,
	`estimated_calls` integer NOT NULL,
	`unpriced_calls` integer NOT NULL,
	`known_cost` real NOT NULL,
	PRIMARY KEY(`day`, `person_id`, `model`)
);
--> statement-breakpoint
CREATE TABLE `journal` (
	`session_id` text NOT NULL,
	`call_id` text NOT NULL,
	`position` integer NOT NULL,
	`ending` text NOT NULL,
	PRIMARY KEY(`session_id`, `call_id`, `position`)
);
--> statement-breakpoint
CREATE TABLE `saved_workflows` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`creator_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`call` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `workflows` (
	`session_id` text NOT NULL,
	`call_id` text NOT NULL,
	`root_id` text NOT NULL,
	`seq` integer NOT NULL,
	`seed` text NOT NULL,
	`created_at` integer NOT NULL,
	`status` text NOT NULL,
	`progress` text NOT NULL,
	`answer` text,
	PRIMARY KEY(`session_id`, `call_id`)
);
--> statement-breakpoint
CREATE INDEX `workflows_by_root` ON `workflows` (`root_id`);