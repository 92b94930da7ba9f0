export { InvalidShareLink as default } from "@/components/sharing/invalid-share-link";
