import { readStored } from "./storage";

const STORAGE_KEY = "skein.notifications";

/** Browsers offer them only over HTTPS or on this machine, and phones only to installed apps. */
export function canNotify(): boolean {
  return isSecureContext && "Notification" in window && matchMedia("(pointer: fine)").matches;
}

export function areNotificationsEnabled(): boolean {
  const isAllowed = canNotify() && Notification.permission === "granted";
  return isAllowed && readStored(STORAGE_KEY) === "on";
}

export async function setNotificationsEnabled(wanted: boolean): Promise<void> {
  if (wanted && (await Notification.requestPermission()) !== "granted") {
    throw new Error("This browser blocks notifications from Skein. Allow them in its settings.");
  }
  localStorage.setItem(STORAGE_KEY, wanted ? "on" : "off");
}
