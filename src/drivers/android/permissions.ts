/** Android's own names for what other platforms grant as one permission. */
const PERMISSIONS = new Map([
  ['location', ['ACCESS_COARSE_LOCATION', 'ACCESS_FINE_LOCATION']],
  ['microphone', ['RECORD_AUDIO']],
  ['notifications', ['POST_NOTIFICATIONS']],
  ['contacts', ['READ_CONTACTS']],
  ['calendar', ['READ_CALENDAR']],
  ['photos', ['READ_MEDIA_IMAGES']],
]);
/** Two of those came with Android 13. Until then, an app needed no permission to notify. */
const BEFORE_13 = new Map([...PERMISSIONS, ['notifications', []], ['photos', ['READ_EXTERNAL_STORAGE']]]);
const ANDROID_13 = 33;

/** The permissions to grant for a short name, or for one of Android's own, at this API level. */
export function permissionsFor(permission: string, sdk = ANDROID_13): string[] {
  if (permission.includes('.')) return [permission];
  const names = (sdk < ANDROID_13 ? BEFORE_13 : PERMISSIONS).get(permission.toLowerCase()) ?? [permission.toUpperCase()];
  return names.map((name) => `android.permission.${name}`);
}
