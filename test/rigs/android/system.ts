import { readFileSync, writeFileSync } from 'node:fs';
import { DISPLAY_IDS, logicalSize } from './screen.ts';
import { fails } from './shims.ts';

export const GBOARD = 'com.google.android.inputmethod.latin/com.android.inputmethod.latin.LatinIME';
export const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';
export const LAUNCHER = 'com.android.launcher3';

const after = (args, flag) => args[args.indexOf(flag) + 1];

function dumpsys({ state, demo }) {
  const front = async () => (await demo('currentApp'))?.id ?? state.front ?? LAUNCHER;
  const viewport = (id, active) => {
    const { width, height } = logicalSize(state);
    return `DisplayViewport{type=INTERNAL, valid=true, isActive=${active}, displayId=${active ? 0 : 1}, uniqueId='local:${id}', physicalPort=0, orientation=${active ? state.rotation : 0}, logicalFrame=Rect(0, 0 - ${width}, ${height})}`;
  };
  const ids = () => DISPLAY_IDS.slice(0, state.activeDisplay === undefined ? 1 : 2);
  const sections = {
    power: () =>
      state.sdk === 30
        ? `  getWakefulnessLocked()=${state.asleep ? 'Dozing' : 'Awake'}`
        : `  mWakefulness=${state.asleep ? 'Asleep' : 'Awake'}\nmWakefulness=${state.asleep ? 0 : 1}`,
    display: () =>
      `  mViewports=[${ids()
        .map((id, i) => viewport(id, i === (state.activeDisplay ?? 0)))
        .join(', ')}]`,
    'SurfaceFlinger --display-id': () =>
      ids()
        .map((id, i) => `Display ${id} (HWC display ${i}): port=${i}`)
        .join('\n'),
    window: () => `    isKeyguardShowing=${Boolean(state.locked)}`,
    'window windows': async () =>
      [
        `  Window #0 Window{2785a60 u0 ${await front()}/.MainActivity}:`,
        `      fl=LAYOUT_IN_SCREEN ${state.secure ? 'SECURE ' : ''}HARDWARE_ACCELERATED`,
        '    isVisible=true',
      ].join('\n'),
    async 'window displays'() {
      const { width, height } = logicalSize(state);
      const top = (await demo('keyboardTop')) ?? state.keyboardTop;
      return `  InsetsSource id=3 type=ime frame=${top ? `[0,${Math.round(top * height)}][${width},${height}]` : '[0,0][0,0]'} visible=${Boolean(top)}`;
    },
    'activity activities': async () => `  topResumedActivity=ActivityRecord{8079d7e u0 ${await front()}/.MainActivity t42}`,
    input_method: () => `  mInputStarted=${!state.unfocused} mInputViewStarted=false`,
    'activity broadcasts': () => (state.settings.default_input_method === ADB_KEYBOARD ? '      Action: "ADB_INPUT_B64"' : ''),
  };
  return (args) => sections[args.join(' ')]();
}

function appTools({ state, demo, glass }) {
  const activity = (id) => `${id}/.Main$Activity`;
  const am = {
    async start(args) {
      const id = args.includes('-n') && state.apps.find((app) => activity(app) === after(args, '-n'));
      const url = args.includes('-d') && after(args, '-d');
      if (!id && (!url || url.startsWith('unknown:')))
        return 'Starting: Intent { }\nError: Activity not started, unable to resolve Intent';
      if (id && !glass) state.front = id;
      await (id ? demo('launch', id) : demo('openUrl', url));
      return 'Starting: Intent { }\nStatus: ok\nComplete';
    },
    'force-stop': ([id]) => demo('quit', id),
    async broadcast(args) {
      const text = Buffer.from(after(args, 'msg'), 'base64').toString();
      if (state.settings.default_input_method === ADB_KEYBOARD) {
        await state.onBroadcast?.();
        state.typed += text;
        await glass?.page.keyboard.insertText(text);
      }
      return 'Broadcasting: Intent { act=ADB_INPUT_B64 (has extras) }\nBroadcast completed: result=0';
    },
  };
  const pm = {
    path: ([id]) => (state.apps.includes(id) ? `package:/data/app/${id}/base.apk` : fails('')),
    clear: ([id]) => demo('clearState', id).then(() => 'Success'),
    grant([id, permission]) {
      if (state.sdk < 33 && /\.(POST_NOTIFICATIONS|READ_MEDIA_IMAGES)$/.test(permission))
        return fails(`java.lang.IllegalArgumentException: Unknown permission: ${permission}`, 255);
      return /\.(CAMERA|ACCESS_\w+_LOCATION|POST_NOTIFICATIONS|READ_MEDIA_IMAGES|READ_EXTERNAL_STORAGE)$/.test(permission)
        ? ''
        : fails(
            `java.lang.SecurityException: Package ${id} has not requested permission ${permission}\n\tat android.os.Binder`,
            255,
          );
    },
    /** An APK here is a file whose first line is `package NAME`. */
    install(args) {
      const id = /^package (\S+)/.exec(readFileSync(args.at(-1), 'latin1'))?.[1];
      if (id) state.apps.push(id);
      return id ? 'Success' : 'Failure [INSTALL_PARSE_FAILED_NOT_APK]';
    },
    uninstall([id]) {
      state.apps = state.apps.filter((app) => app !== id);
      return 'Success';
    },
  };
  const listing = () =>
    state.apps.map((id, i) => `  Activity #${i}:\n    priority=0 match=0x108000\n    ${activity(id)}`).join('\n');
  return { am: ([verb, ...args]) => am[verb](args), pm: ([verb, ...args]) => pm[verb](args), listing };
}

/** The rest of Android's commands, over `state` and the demo phone. */
export function systemTools(device) {
  const { state, demo } = device;
  const { am, pm, listing } = appTools(device);
  const radio = (name, setting, verb) => {
    state.settings[setting] = verb === 'enable' ? '1' : '0';
    return demo('setNetwork', `${name}_${verb === 'enable' ? 'on' : 'off'}`);
  };
  const size = ({ width, height }) => `${width}x${height}`;
  const props = () => ({
    'ro.build.version.sdk': state.sdk,
    'ro.serialno': state.serialNumber,
    'ro.boot.qemu': state.emulator ? 1 : '',
    'sys.boot_completed': state.starting ? '' : 1,
  });
  return {
    am,
    pm,
    dumpsys: dumpsys(device),
    cmd: ([service, , verb]) => (service === 'package' ? listing() : radio('airplane', 'airplane_mode_on', verb)),
    svc: ([name, verb]) => (name === 'wifi' ? radio('wifi', 'wifi_on', verb) : radio('cellular', 'mobile_data', verb)),
    getprop: ([name]) => String(props()[name] ?? '') || { script: 'echo' },
    wm: () => `Physical size: ${size(state.physical)}${state.override ? `\nOverride size: ${size(state.override)}` : ''}`,
    async settings([verb, , name, value]) {
      if (verb === 'get') return state.settings[name] ?? 'null';
      state.settings[name] = value;
      const { accelerometer_rotation: automatic, user_rotation: chosen } = state.settings;
      if (name.endsWith('_rotation') && !state.portraitOnly) await device.turn(automatic === '1' ? 0 : Number(chosen));
      return '';
    },
    ime([verb, ...args]) {
      if (verb === 'list') return (args.includes('-a') ? state.keyboards : state.enabledKeyboards).join('\n');
      const others = state.enabledKeyboards.filter((id) => id !== args[0]);
      if (verb !== 'set') state.enabledKeyboards = verb === 'enable' ? [...others, args[0]] : others;
      else if (state.enabledKeyboards.includes(args[0])) state.settings.default_input_method = args[0];
      else return fails(`Unknown input method ${args[0]} cannot be selected`, 255);
      return '';
    },
    logcat: (args) =>
      state.log
        .filter(({ ms }) => ms >= Number(after(args, '-T')) * 1000)
        .map(({ line }) => line)
        .join('\n'),
    uiautomator([, file]) {
      if (state.restless) return fails('ERROR: could not get idle state.', 0);
      writeFileSync(file, `<?xml version='1.0'?><hierarchy rotation="${state.rotation}"><node text="Demo" /></hierarchy>`);
      return `UI hierchary dumped to: ${file}`;
    },
  };
}
