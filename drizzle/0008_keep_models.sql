-- A session that followed the default model keeps the one that last answered it, or else its parent's.
UPDATE sessions SET model = coalesce(
  last_model,
  (SELECT coalesce(parent.model, parent.last_model) FROM sessions AS parent WHERE parent.id = sessions.parent_id)
)
WHERE model IS NULL AND (parent_id IS NULL OR id IN (SELECT child_id FROM catalog WHERE mode = 'local'));
