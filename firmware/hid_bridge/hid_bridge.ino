// Makes an ESP32-S3 a USB mouse and keyboard that mirroir commands over Wi-Fi. See docs/hid.md.
#include <USB.h>
#include <USBHID.h>
#include <WiFi.h>
#include <esp_random.h>
#include <esp_system.h>
#include <esp_task_wdt.h>
#include <lwip/sockets.h>
#include <tusb.h>

#include "bridge.h"
#include "descriptor.h"
#include "secrets.h"

#if ARDUINO_USB_MODE
#error "Set USB Mode to USB-OTG (TinyUSB), as flash.sh does."
#endif

constexpr uint32_t WATCHDOG_MS = 8000;
constexpr int32_t CONNECT_MS = 1000;
constexpr uint32_t RECONNECT_PAUSE_MS = 200;
constexpr uint32_t REJOIN_MS = 15000;
// The core asks for 500, and iOS can shut the port on a device that asks for more than 100.
constexpr uint16_t USB_MILLIAMPS = 100;

class Esp32 : public Hardware, public USBHIDDevice {
 public:
  Esp32() { hid.addDevice(this, sizeof(REPORT_DESCRIPTOR)); }
  void begin() { hid.begin(); }

  uint16_t _onGetDescriptor(uint8_t* buffer) override {
    memcpy(buffer, REPORT_DESCRIPTOR, sizeof(REPORT_DESCRIPTOR));
    return sizeof(REPORT_DESCRIPTOR);
  }

  bool usbAwake() override { return tud_mounted() && !tud_suspended(); }
  void wakeUsb() override { tud_remote_wakeup(); }
  bool sendReport(uint8_t id, const uint8_t* data, size_t size) override { return hid.SendReport(id, data, size); }
  void pause(uint32_t ms) override {
    esp_task_wdt_reset();
    delay(ms);
  }
  uint32_t uptimeMs() override { return millis(); }
  uint32_t randomBits() override { return esp_random(); }
  uint64_t serialNumber() override { return ESP.getEfuseMac(); }

 private:
  USBHID hid;
};

// Global, because USB can start before setup() and must know the descriptor by then.
Esp32 board;
Bridge bridge(board, TOKEN);
WiFiClient computer;
bool linked = false;
uint32_t joinedMs = 0;

const char* resetReason() {
  switch (esp_reset_reason()) {
    case ESP_RST_POWERON: return "power-on";
    case ESP_RST_BROWNOUT: return "brownout";
    case ESP_RST_INT_WDT:
    case ESP_RST_TASK_WDT:
    case ESP_RST_WDT: return "watchdog";
    case ESP_RST_PANIC: return "crash";
    case ESP_RST_SW: return "software";
    case ESP_RST_USB: return "usb";
    default: return "other";
  }
}

void say(const std::string& line) {
  if (!line.empty()) computer.write(reinterpret_cast<const uint8_t*>(line.data()), line.size());
}

void setSocketOption(int level, int option, int value) { setsockopt(computer.fd(), level, option, &value, sizeof(value)); }

void openLink() {
  if (WiFi.status() != WL_CONNECTED) {
    // The core gives up by itself after some kinds of failure.
    if (millis() - joinedMs > REJOIN_MS) {
      WiFi.reconnect();
      joinedMs = millis();
    }
    return;
  }
  joinedMs = millis();
  linked = computer.connect(COMPUTER_ADDRESS, COMPUTER_PORT, CONNECT_MS);
  if (!linked) return;
  computer.setNoDelay(true);
  // A computer that loses power never closes the link.
  setSocketOption(SOL_SOCKET, SO_KEEPALIVE, 1);
  setSocketOption(IPPROTO_TCP, TCP_KEEPIDLE, 3);
  setSocketOption(IPPROTO_TCP, TCP_KEEPINTVL, 1);
  setSocketOption(IPPROTO_TCP, TCP_KEEPCNT, 4);
  say(bridge.greet(resetReason()));
}

void setup() {
  esp_task_wdt_config_t watchdog = {};
  watchdog.timeout_ms = WATCHDOG_MS;
  watchdog.trigger_panic = true;
  if (esp_task_wdt_reconfigure(&watchdog) != ESP_OK) esp_task_wdt_init(&watchdog);
  esp_task_wdt_add(nullptr);

  board.begin();
  // This replaces the core's attributes, and self-powered is what iPhones are known to accept from this board.
  USB.usbAttributes(TUSB_DESC_CONFIG_ATT_SELF_POWERED | TUSB_DESC_CONFIG_ATT_REMOTE_WAKEUP);
  USB.usbPower(USB_MILLIAMPS);
  USB.begin();

  WiFi.mode(WIFI_STA);
  // Power saving would hold each command back for up to a beacon interval.
  WiFi.setSleep(false);
  WiFi.begin(WIFI_NAME, WIFI_PASSWORD);
}

void loop() {
  bridge.tick();
  if (!linked) {
    openLink();
    if (!linked) board.pause(RECONNECT_PAUSE_MS);
  } else if (computer.available() > 0) {
    say(bridge.receive(computer.read()));
    esp_task_wdt_reset();
  } else if (WiFi.status() != WL_CONNECTED || !computer.connected() || bridge.abandoned()) {
    bridge.linkLost();
    computer.stop();
    linked = false;
    board.pause(RECONNECT_PAUSE_MS);
  } else {
    board.pause(1);
  }
}
