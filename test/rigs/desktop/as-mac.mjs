// Preloaded into mirroir and its host: the system says that it is a Mac, and its libraries are the stand-in.
import os from 'node:os';

if (process.send) {
  // The event tap picks its binary by the system's name.
  if (process.env.FAKE_TAP) await import('uiohook-napi');
  const { default: koffi } = await import('koffi');
  const { load } = koffi;
  koffi.load = (path) =>
    load(/^\/(System\/Library\/Frameworks|usr\/lib\/libSystem)/.test(path) ? process.env.FAKE_FRAMEWORKS : path);
}
os.platform = () => 'darwin';
os.release = () => process.env.FAKE_DARWIN;
