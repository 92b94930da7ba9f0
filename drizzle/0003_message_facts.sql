-- Release 0.1.0 kept some facts only in the text that it wrote for models. This stores them as fields.
-- Branches and frozen links refer to these same messages. Only unread input has copies of its own.
CREATE VIEW `old_messages` AS
	SELECT 'messages' AS home, rowid AS row_id, notes, parts FROM messages WHERE role = 'user'
	UNION ALL
	SELECT 'inbox', rowid, message -> '$.notes', message -> '$.parts' FROM inbox WHERE message IS NOT NULL
	UNION ALL
	SELECT 'frozen_rows', rowid, copy -> '$.input.message.notes', copy -> '$.input.message.parts' FROM frozen_rows;
--> statement-breakpoint
-- Each value in a notice is JSON on a line of its own, which is found by the words that open it.
-- A chat continued from a link may have only a receipt, without an error. That stays text.
CREATE VIEW `new_messages` AS
	WITH texts AS (
		SELECT home, row_id, notes, parts ->> '$[0].text' AS body
		FROM old_messages WHERE notes -> '$.delivered' IS NOT NULL
	), rests AS (
		SELECT home, row_id, notes,
			substr(body, nullif(instr(body, char(10) || 'Reason: '), 0) + 9) AS error,
			substr(body, nullif(instr(body, char(10) || 'Result: '), 0) + 9) AS result,
			substr(body, nullif(instr(body, char(10) || 'Its schema refused '), 0) + 20) AS rejected,
			substr(body, nullif(instr(body, char(10) || 'Final text: '), 0) + 13) AS final_text,
			substr(body, nullif(instr(body, char(10) || 'Children still at work: '), 0) + 25) AS at_work
		FROM texts
	)
	SELECT home, row_id, json_array(json_object(
		'type', 'notice',
		'childId', notes ->> '$.delivered.childId',
		'label', json(notes -> '$.ending.label'),
		'stopReason', notes ->> '$.ending.stopReason',
		'activationNumber', coalesce(notes ->> '$.ending.activationNumber', 1),
		'error', json(substr(error, 1, instr(error, char(10)) - 1)),
		'result', json(substr(result, 1, instr(result, char(10)) - 1)),
		'rejectedResults', coalesce(CAST(rejected AS integer), 0),
		'finalText', json(coalesce(substr(final_text, 1, instr(final_text, char(10)) - 1), '""')),
		'stillAtWork', CAST(at_work AS integer)
	)) AS parts
	FROM rests WHERE at_work IS NOT NULL
	UNION ALL
	SELECT home, row_id, json_set(parts, '$[0].isAuthorTag', json('true'))
	FROM old_messages
	WHERE parts ->> '$[0].type' = 'context' AND instr(parts ->> '$[0].text', '<skein_author') = 1;
--> statement-breakpoint
UPDATE messages SET parts = upgraded.parts
	FROM new_messages AS upgraded WHERE home = 'messages' AND row_id = messages.rowid;
--> statement-breakpoint
UPDATE inbox SET message = json_set(message, '$.parts', json(upgraded.parts))
	FROM new_messages AS upgraded WHERE home = 'inbox' AND row_id = inbox.rowid;
--> statement-breakpoint
UPDATE frozen_rows SET copy = json_set(copy, '$.input.message.parts', json(upgraded.parts))
	FROM new_messages AS upgraded WHERE home = 'frozen_rows' AND row_id = frozen_rows.rowid;
--> statement-breakpoint
DROP VIEW `new_messages`;
--> statement-breakpoint
DROP VIEW `old_messages`;
--> statement-breakpoint
-- An answer of agent_result is one page of a line of JSON, and is too short to be in `outputs`.
CREATE VIEW `result_pages` AS
	SELECT rowid AS row_id, session_id, seq, parts ->> '$[0].callId' AS call_id, parts ->> '$[0].text' AS body
	FROM messages
	WHERE role = 'tool' AND parts ->> '$[0].name' = 'agent_result' AND NOT parts ->> '$[0].isError';
--> statement-breakpoint
-- On the first page the error ends where the result begins, or else with the page.
UPDATE messages SET parts = json_set(parts, '$[0].textWithoutError',
		substr(body, 1, instr(body, ',"error":') + 8) || 'null' ||
		coalesce(substr(body, coalesce(nullif(instr(body, ',"result":'), 0), nullif(instr(body, char(10)), 0))), ''))
	FROM result_pages
	WHERE row_id = messages.rowid AND instr(body, '{"id":"') = 1
		AND instr(body, ',"error":"') > 0 AND instr(body, ',"error":"') = instr(body, ',"error":');
--> statement-breakpoint
-- A later page can begin within the error. Links keep it only if it surely begins after every error
-- of that child: under 200 characters come first, and quoting cannot double an error's length.
UPDATE messages SET parts = json_set(parts, '$[0].textWithoutError',
		'This may say why a child failed, so a link does not show it.')
	FROM result_pages AS page
	WHERE row_id = messages.rowid AND body <> '' AND instr(body, '{"id":"') <> 1 AND NOT EXISTS (
		SELECT 1
		FROM (
			SELECT part.value ->> 'arguments' AS arguments
			FROM json_each((
				SELECT reply.parts FROM messages AS reply
				WHERE reply.session_id = page.session_id AND reply.seq < page.seq AND reply.role = 'assistant'
				ORDER BY reply.seq DESC LIMIT 1
			)) AS part
			WHERE part.value ->> 'id' = page.call_id
		)
		WHERE CASE WHEN json_valid(arguments) THEN arguments ->> 'offset' >= (
			SELECT max(coalesce(200 + 2 * length(error), 0)) FROM activations WHERE child_id = arguments ->> 'id'
		) END
	);
--> statement-breakpoint
DROP VIEW `result_pages`;
--> statement-breakpoint
-- The shell said in brackets how a command had ended. Only a recipe's checks need to know.
UPDATE messages SET notes = json_set(notes, '$.commandFailed', json('true'))
	WHERE role = 'tool' AND notes -> '$.check' IS NOT NULL
		AND parts ->> '$[0].isError' AND instr(parts -> '$[0].text', '"[') = 1;
