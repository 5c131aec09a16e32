import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { findProgram } from '../../../src/core/programs.ts';

export const SIMULATOR = { udid: '5A1B2C3D-0000-4000-8000-0123456789AB', name: 'iPhone 16' };
export const PHONE_UDID = '00008110-000A1B2C3D4E5F60';

/** Runs in a process of its own as `xcrun`, `plutil` or `ios`, and accepts only what those accept. */
function tool(name, { folder, simulators, phones, apps }) {
  const fs = require('node:fs');
  const net = require('node:net');
  const args = process.argv.slice(2);
  const line = [name, ...args].join(' ');
  const fail = (message) => {
    console.error(message);
    process.exit(1);
  };
  fs.appendFileSync(`${folder}/log`, `${line}\n`);
  const records = apps.map(({ bundleId, name }) => ({ CFBundleIdentifier: bundleId, CFBundleDisplayName: name }));
  const print = (value) => console.log(JSON.stringify(value));
  if (line === 'plutil -convert json -o - -') return console.log(fs.readFileSync(0, 'utf8').replace('plist ', ''));
  if (line === 'ios list') return print({ deviceList: phones });
  if (name === 'ios') {
    if (!phones.includes(args.at(-1).replace('--udid=', ''))) fail('Device not found');
    if (args[0] === 'apps') return print(records);
    if (args[0] !== 'forward') return undefined;
    const relay = (client) =>
      require('node:stream').pipeline(client, net.connect(Number(args[2]), '127.0.0.1'), client, () => {});
    return net.createServer(relay).listen(Number(args[1]), '127.0.0.1');
  }
  if (line === 'xcrun simctl list -j devices booted') {
    const booted = simulators.map((simulator) => ({ ...simulator, state: 'Booted' }));
    const watch = [{ udid: 'W', name: 'Apple Watch', state: 'Booted' }];
    const runtime = 'com.apple.CoreSimulator.SimRuntime';
    return print({ devices: { [`${runtime}.iOS-18-2`]: booted, [`${runtime}.watchOS-11-2`]: watch } });
  }
  const [, command, udid, ...rest] = args;
  if (!simulators.some((simulator) => simulator.udid === udid)) fail(`Invalid device: ${udid}`);
  const bundle = `${folder}/Installed.app`;
  const commands = {
    listapps: () =>
      console.log(`plist ${JSON.stringify(Object.fromEntries(records.map((app) => [app.CFBundleIdentifier, app])))}`),
    get_app_container: () => console.log(bundle),
    uninstall: () => fs.rmSync(bundle, { recursive: true, force: true }),
    install: () =>
      fs.existsSync(`${rest[0]}/Info.plist`) ? fs.cpSync(rest[0], bundle, { recursive: true }) : fail('Missing bundle ID.'),
    privacy() {},
    spawn() {},
    io() {
      const alive = setInterval(() => {}, 1000);
      process.on('SIGINT', () => {
        fs.writeFileSync(rest.at(-1), 'finished');
        clearInterval(alive);
      });
      console.error('Recording started');
    },
  };
  return (commands[command] ?? (() => fail(`Unrecognized subcommand: ${command}`)))();
}

/** A PATH that holds only the named stand-ins (`xcrun`, `plutil`, `ios`) and `real` programs. */
export function toolbox(folder, { fake = [], real = [], simulators = [], phones = [], apps = [] } = {}) {
  mkdirSync(join(folder, 'Installed.app'), { recursive: true });
  writeFileSync(join(folder, 'Installed.app/Info.plist'), 'app');
  writeFileSync(join(folder, 'log'), '');
  writeFileSync(join(folder, 'package.json'), '{}');
  const world = JSON.stringify({ folder, simulators, phones, apps });
  for (const name of fake)
    writeFileSync(join(folder, name), `#!${process.execPath}\n(${tool})('${name}', ${world})`, { mode: 0o755 });
  for (const name of real) symlinkSync(findProgram([name], process.env), join(folder, name));
  return { folder, env: { PATH: folder }, log: () => readFileSync(join(folder, 'log'), 'utf8').trim().split('\n') };
}

/** usbmuxd, for the real iproxy and idevice_id. Its one phone has only the loopback `ports` given. */
export async function startUsbmuxd(folder, ports) {
  const plist = (body) => `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>${body}</dict></plist>`;
  const properties = `<key>ConnectionType</key><string>USB</string><key>DeviceID</key><integer>1</integer><key>ProductID</key><integer>4776</integer><key>SerialNumber</key><string>${PHONE_UDID}</string>`;
  const device = `<dict><key>DeviceID</key><integer>1</integer><key>MessageType</key><string>Attached</string><key>Properties</key><dict>${properties}</dict></dict>`;
  const result = (code) => `<key>MessageType</key><string>Result</string><key>Number</key><integer>${code}</integer>`;
  const server = createServer((client) => {
    let received = Buffer.alloc(0);
    const reply = (body) => {
      const packet = Buffer.concat([received.subarray(0, 16), Buffer.from(plist(body))]);
      packet.writeUInt32LE(packet.length);
      client.write(packet);
    };
    const read = (chunk) => {
      received = Buffer.concat([received, chunk]);
      if (received.length < 16 || received.length < received.readUInt32LE()) return;
      client.off('data', read);
      if (received.includes('ListDevices')) return reply(`<key>DeviceList</key><array>${device}</array>`);
      const swapped = Number(/PortNumber<\/key>\s*<integer>(\d+)/.exec(received)?.[1]);
      const port = ((swapped & 0xff) << 8) | (swapped >> 8);
      if (!ports.includes(port)) return reply(result(3));
      reply(result(0));
      const phone = connect(port, '127.0.0.1').on('error', () => client.destroy());
      client
        .on('close', () => phone.destroy())
        .pipe(phone)
        .pipe(client);
    };
    client.on('error', () => {}).on('data', read);
  });
  const path = join(folder, 'usbmuxd');
  await once(server.listen(path), 'listening');
  return { env: { USBMUXD_SOCKET_ADDRESS: `UNIX:${path}` }, close: () => server.close() };
}

/** A private port where every request gets `answer`, or is hung up on. */
export async function startStranger(answer = (_request, response) => response.destroy()) {
  const server = createHttpServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
