/**
 * A backup is a gzipped tar file. It opens with the manifest, and its other entries are named as in
 * a data folder. Gzip's checksum covers all of it.
 */
export const MANIFEST = { name: "skein-backup.json", text: '{ "format": 1 }\n' };
export const DATABASE = "skein.db";
export const WORKSPACES = "workspaces";
export const SECRET = "secret";
export const SMALL_FILES = [SECRET, "skein.json"];
