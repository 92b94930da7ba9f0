import type { TeamRole } from "@/lib/domain/principal";

export const ROLES: Record<TeamRole, { name: string; asOne: string; rights: string }> = {
  admin: {
    name: "Admin",
    asOne: "an admin",
    rights: "Admins work in chats, and manage people and settings.",
  },
  member: {
    name: "Member",
    asOne: "a member",
    rights: "Members start chats and work in those open to them.",
  },
  viewer: {
    name: "Viewer",
    asOne: "a viewer",
    rights: "Viewers only read the chats open to them.",
  },
};
