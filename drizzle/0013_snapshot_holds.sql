CREATE TABLE `snapshot_holds` (
	`root_id` text NOT NULL,
	`digest` text NOT NULL,
	`holder` text NOT NULL,
	`size` integer NOT NULL,
	PRIMARY KEY(`root_id`, `digest`, `holder`)
);
--> statement-breakpoint
CREATE INDEX `snapshot_holds_by_digest` ON `snapshot_holds` (`digest`);