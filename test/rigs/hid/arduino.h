// The parts of the ESP32 core that the sketch calls, over POSIX, so that the sketch itself runs on this computer.
// USB reports go to standard output. Standard input takes 's' (the phone sleeps), 'w' (it wakes) and 'h' (USB hangs).
#pragma once

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#ifndef TCP_KEEPIDLE
#define TCP_KEEPIDLE TCP_KEEPALIVE
#endif

#define WIFI_NAME ""
#define WIFI_PASSWORD ""
#define COMPUTER_ADDRESS "127.0.0.1"
#define COMPUTER_PORT atoi(getenv("PORT"))
#define TOKEN getenv("TOKEN")

inline uint32_t millis() {
  static const auto start = std::chrono::steady_clock::now();
  return (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
}

inline bool readable(int fd) {
  pollfd wanted{fd, POLLIN, 0};
  return poll(&wanted, 1, 0) > 0;
}

inline char phoneState() {
  static char state = 'w';
  while (readable(0))
    if (read(0, &state, 1) < 1) _exit(0);
  return state;
}

inline void delay(uint32_t ms) {
  phoneState();
  usleep(ms * 1000);
}

inline void printBytes(const char* name, const uint8_t* bytes, size_t size) {
  printf("%s ", name);
  while (size--) printf("%02x", *bytes++);
  printf("\n");
  fflush(stdout);
}

enum { TUSB_DESC_CONFIG_ATT_REMOTE_WAKEUP = 0x20, TUSB_DESC_CONFIG_ATT_SELF_POWERED = 0x40 };
inline bool tud_mounted() { return true; }
inline bool tud_suspended() { return phoneState() == 's'; }
inline bool tud_remote_wakeup() { return false; }
inline struct {
  uint8_t attributes = TUSB_DESC_CONFIG_ATT_SELF_POWERED;
  uint16_t milliamps = 500;
  void usbAttributes(uint8_t replacement) { attributes = replacement; }
  void usbPower(uint16_t wanted) { milliamps = wanted; }
  // The last two bytes of the configuration descriptor.
  void begin() {
    const uint8_t bytes[] = {uint8_t(0x80 | attributes), uint8_t(milliamps / 2)};
    printBytes("power", bytes, sizeof(bytes));
  }
} USB;

struct USBHIDDevice {
  virtual uint16_t _onGetDescriptor(uint8_t*) { return 0; }
};

struct USBHID {
  USBHIDDevice* device;
  void addDevice(USBHIDDevice* added, uint16_t) { device = added; }
  void begin() {
    uint8_t descriptor[512];
    printBytes("descriptor", descriptor, device->_onGetDescriptor(descriptor));
  }
  bool SendReport(uint8_t id, const void* data, size_t size) {
    while (phoneState() == 'h') delay(10);
    printBytes(std::to_string(id).c_str(), static_cast<const uint8_t*>(data), size);
    return true;
  }
};

enum { ESP_OK };
enum { ESP_RST_POWERON, ESP_RST_BROWNOUT, ESP_RST_TASK_WDT, ESP_RST_INT_WDT, ESP_RST_WDT, ESP_RST_PANIC, ESP_RST_SW, ESP_RST_USB };
inline int esp_reset_reason() { return atoi(getenv("RESET_REASON")); }
inline uint32_t esp_random() { return std::random_device()(); }
inline struct {
  uint64_t getEfuseMac() { return atoi(getenv("SERIAL_NUMBER")); }
} ESP;

// SIGALRM ends the process, and the rig starts it again.
struct esp_task_wdt_config_t {
  uint32_t timeout_ms;
  bool trigger_panic;
};
inline uint32_t watchdogSeconds;
inline int esp_task_wdt_init(const esp_task_wdt_config_t* config) { return watchdogSeconds = config->timeout_ms / 1000, ESP_OK; }
inline int esp_task_wdt_reconfigure(const esp_task_wdt_config_t* config) { return esp_task_wdt_init(config); }
inline void esp_task_wdt_reset() { alarm(watchdogSeconds); }
inline void esp_task_wdt_add(void*) { esp_task_wdt_reset(); }

enum { WIFI_STA, WL_CONNECTED };
inline struct {
  void mode(int) {}
  void setSleep(bool) {}
  void begin(const char*, const char*) {}
  void reconnect() {}
  int status() { return WL_CONNECTED; }
} WiFi;

class WiFiClient {
 public:
  int connect(const char* host, uint16_t port, int32_t) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = inet_addr(host);
    descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (::connect(descriptor, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0) return 1;
    stop();
    return 0;
  }
  int fd() { return descriptor; }
  void setNoDelay(int on) { setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)); }
  void write(const uint8_t* bytes, size_t size) { send(descriptor, bytes, size, MSG_NOSIGNAL); }
  int available() { return peek() > 0; }
  bool connected() { return !readable(descriptor) || peek() > 0; }
  int read() {
    uint8_t byte = 0;
    recv(descriptor, &byte, 1, 0);
    // The original firmware has no token and no `abs`, the only command that then begins with an a.
    if (!*TOKEN && previous == '\n' && byte == 'a') byte = '?';
    return previous = byte;
  }
  void stop() { close(descriptor); }

 private:
  ssize_t peek() {
    char byte;
    return recv(descriptor, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
  }
  int descriptor = -1;
  int previous = '\n';
};

void setup();
void loop();
int main() {
  setup();
  for (;;) loop();
}
