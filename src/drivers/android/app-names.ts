/** Stock apps whose package does not end in their name. */
const STOCK: Record<string, string[]> = {
  gmail: ['com.google.android.gm'],
  playstore: ['com.android.vending'],
  phone: ['com.google.android.dialer', 'com.android.dialer', 'com.samsung.android.dialer'],
  messages: ['com.google.android.apps.messaging', 'com.android.messaging', 'com.samsung.android.messaging'],
  clock: ['com.google.android.deskclock', 'com.android.deskclock', 'com.sec.android.app.clockpackage'],
  files: ['com.google.android.apps.nbu.files', 'com.google.android.documentsui', 'com.android.documentsui'],
  camera: ['com.google.android.GoogleCamera', 'com.android.camera2'],
  calculator: ['com.android.calculator2', 'com.sec.android.app.popupcalculator'],
  drive: ['com.google.android.apps.docs'],
};
/** Parts of a package name that say nothing of which app it is. */
const FILLER = new Set(['android', 'app', 'apps', 'mobile', 'client']);

const squash = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export const looksLikePackage = (app: string): boolean => /^[a-z]\w*(\.[A-Za-z]\w*)+$/.test(app);

/** Only the end of a package names the app: `com.facebook.orca` is Messenger, not Facebook. */
function endsInName(id: string, name: string): boolean {
  const parts = id.split('.').map(squash);
  const endings = (list: string[]) => list.map((_, i) => list.slice(i).join('')).filter((ending) => !FILLER.has(ending));
  return [...endings(parts), ...endings(parts.filter((part) => !FILLER.has(part)))].includes(name);
}

/** The installed packages that a display name could mean. */
export function packagesNamed(app: string, installed: string[]): string[] {
  const name = squash(app);
  const stock = Object.hasOwn(STOCK, name) ? STOCK[name]! : [];
  const elsewhere = Object.values(STOCK).flat();
  return installed.filter((id) => stock.includes(id) || (name !== '' && !elsewhere.includes(id) && endsInName(id, name)));
}

/** The activity that opens each package, from `cmd package query-activities --brief`. */
export function parseLaunchable(text: string): Map<string, string> {
  const activities = new Map<string, string>();
  // Debug builds often carry LeakCanary's icon beside their own.
  for (const [, component, id] of text.matchAll(/^[ \t]*(([\w.]+)\/\S+)\s*$/gm))
    if (!activities.has(id!) || /leakcanary/i.test(activities.get(id!)!)) activities.set(id!, component!);
  return activities;
}
