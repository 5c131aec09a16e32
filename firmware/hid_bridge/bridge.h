#pragma once

#include <string>

#include "hardware.h"
#include "input.h"

// The line protocol of docs/hid.md: one command, then one reply once it has finished.
class Bridge {
 public:
  Bridge(Hardware& hardware, const char* token) : hardware(hardware), input(hardware), token(token) {}

  // Starts a link, and returns the line that opens it.
  std::string greet(const char* resetReason);
  // Takes a byte from the computer. Returns the reply line, or nothing until a command is complete.
  std::string receive(char byte);
  // To be called often, linked or not.
  void tick() { input.catchUp(); }
  // The computer has gone quiet with the button down or without proving itself, so the link must be dropped.
  bool abandoned();
  void linkLost() { input.letGo(); }

 private:
  std::string run(const std::string& name, const std::string& rest);
  std::string prove(const std::string& challenge);
  std::string authorise(const std::string& proof);
  std::string type(const std::string& text);
  template <typename Action>
  std::string perform(Action action);

  Hardware& hardware;
  Input input;
  const std::string token;
  std::string line;
  std::string expectedProof;
  bool authorised = false;
  uint32_t lastReplyMs = 0;
};
