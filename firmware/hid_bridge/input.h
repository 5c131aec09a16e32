#pragma once

#include <initializer_list>

#include "hardware.h"
#include "keymap.h"

// The mouse and the keyboard. A method returns false when the phone did not take a report.
class Input {
 public:
  static constexpr int ABSOLUTE_MAX = 32767;

  explicit Input(Hardware& hardware) : hardware(hardware) {}

  bool wake();
  bool home();
  bool move(int dx, int dy);
  // Jumps, or with a step glides that far in each report.
  bool moveTo(int x, int y, int step);
  bool button(bool down);
  bool scroll(int vertical, int horizontal);
  bool strike(Chord chord, uint32_t holdMs);

  bool buttonDown() const { return pressed; }
  // Lets go of everything, now or in the first `catchUp` at which the phone listens again.
  void letGo();
  void catchUp();

 private:
  bool send(uint8_t id, std::initializer_list<uint8_t> bytes);
  bool sendRelative(int dx, int dy, int wheel = 0, int pan = 0);
  bool sendAbsolute();
  bool sendButton();
  bool sendKeys(Chord chord);

  Hardware& hardware;
  bool pressed = false;
  // The button belongs to the mouse that moved last.
  bool absolute = false;
  int absoluteX = 0;
  int absoluteY = 0;
  // True at the start, for the phone may remember a press from before a reboot.
  bool releaseOwed = true;
};
