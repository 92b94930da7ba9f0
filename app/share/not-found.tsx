export { DeadLink as default } from "@/components/sharing/dead-link";
