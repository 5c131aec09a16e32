#pragma once

#include <cstddef>
#include <cstdint>

// All that the command logic needs of a board.
class Hardware {
 public:
  virtual ~Hardware() = default;
  // False while the phone is unplugged or has suspended USB.
  virtual bool usbAwake() = 0;
  virtual void wakeUsb() = 0;
  virtual bool sendReport(uint8_t id, const uint8_t* data, size_t size) = 0;
  // Waits, and keeps the watchdog fed.
  virtual void pause(uint32_t ms) = 0;
  virtual uint32_t uptimeMs() = 0;
  virtual uint32_t randomBits() = 0;
  virtual uint64_t serialNumber() = 0;
};
