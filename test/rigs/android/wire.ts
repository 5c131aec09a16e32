import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

const VERSION = 0x01000001;
const MAX_PAYLOAD = 1 << 20;
const HEADER = 24;

/**
 * The device side of adb's wire protocol, on a loopback port. `serve(service, stream)` returns `{ data, hangUp }`,
 * or nothing to refuse. `state` is read as it goes: `features`, `unauthorized`, `silent`, `unplugged`, `bytesPerMs`.
 */
export async function listenAsDevice(state, serve) {
  const sockets = new Set();
  let linkFreeAt = 0;

  function accept(socket) {
    const streams = new Map();
    let nextId = 1;
    const send = (command, arg0, arg1, payload = Buffer.alloc(0)) => {
      if (state.silent || socket.destroyed) return;
      const header = Buffer.alloc(HEADER);
      header.write(command);
      for (const [i, value] of [arg0, arg1, payload.length, 0, ~header.readUInt32LE(0) >>> 0].entries())
        header.writeUInt32LE(value, 4 + 4 * i);
      socket.cork();
      socket.write(header);
      socket.write(payload);
      socket.uncork();
    };

    function open(hostId, service) {
      const id = nextId++;
      const queue = [];
      let [waiting, ending, timer] = [true, false];
      const flush = () => {
        clearTimeout(timer);
        if (waiting || !streams.has(id)) return;
        const due = [];
        for (let size = 0; queue[0]?.due <= performance.now() && size + queue[0].data.length <= MAX_PAYLOAD; ) {
          size += queue[0].data.length;
          due.push(queue.shift().data);
        }
        waiting = due.length > 0;
        if (waiting) send('WRTE', id, hostId, Buffer.concat(due));
        else if (queue.length > 0) timer = setTimeout(flush, Math.max(0, queue[0].due - performance.now()));
        else if (ending) {
          streams.delete(id);
          send('CLSE', id, hostId);
        }
      };
      const handler = serve(service, {
        write(data) {
          state.bytesSent += data.length;
          if (state.bytesPerMs) linkFreeAt = Math.max(linkFreeAt, performance.now()) + data.length / state.bytesPerMs;
          queue.push({ data, due: state.bytesPerMs ? linkFreeAt : 0 });
          flush();
        },
        end() {
          ending = true;
          flush();
        },
      });
      if (!handler) return send('CLSE', 0, hostId);
      const acknowledge = () => {
        waiting = false;
        flush();
      };
      streams.set(id, { ...handler, acknowledge });
      send('OKAY', id, hostId);
      acknowledge();
    }

    function receive(command, arg0, arg1, payload) {
      const stream = streams.get(arg1);
      if (command === 'CNXN' || command === 'AUTH') {
        const banner = `device::ro.product.name=demo;ro.product.model=Demo Phone;ro.product.device=demo;features=${state.features}`;
        if (!state.unauthorized) send('CNXN', VERSION, MAX_PAYLOAD, Buffer.from(banner));
        // After the signature fails, the host offers its key, and the phone asks its owner.
        else if (command === 'CNXN' || arg0 === 2) send('AUTH', 1, 0, randomBytes(20));
      } else if (command === 'OPEN') open(arg0, payload.toString().replace(/\0$/, ''));
      else if (command === 'OKAY') stream?.acknowledge();
      else if (command === 'WRTE' && stream) {
        send('OKAY', arg1, arg0);
        stream.data(payload);
      } else if (command === 'CLSE' && streams.delete(arg1)) stream.hangUp();
    }

    let unread = Buffer.alloc(0);
    socket.on('data', (chunk) => {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= HEADER && unread.length >= HEADER + unread.readUInt32LE(12)) {
        const message = unread.subarray(0, HEADER + unread.readUInt32LE(12));
        unread = unread.subarray(message.length);
        if (!state.silent)
          receive(message.toString('ascii', 0, 4), message.readUInt32LE(4), message.readUInt32LE(8), message.subarray(HEADER));
      }
    });
    socket.on('close', () => {
      sockets.delete(socket);
      for (const stream of streams.values()) stream.hangUp();
      streams.clear();
    });
    sockets.add(socket);
  }

  // The port stays open while unplugged: adb keeps trying it, and must not reach whatever would take it next.
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => {});
    if (state.unplugged) socket.destroy();
    else accept(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const unplug = () => {
    state.unplugged = true;
    for (const socket of sockets) socket.destroy();
  };
  return {
    port: server.address().port,
    unplug,
    close() {
      unplug();
      server.close();
    },
  };
}
