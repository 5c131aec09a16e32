#!/bin/sh
# Installs the Appium server that the appium driver's tests use. Install scripts would download a chromedriver.
set -eu
cd "$(dirname "$0")/../../test/rigs/appium"
npm ci --ignore-scripts --no-audit --no-fund
