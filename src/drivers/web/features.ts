/** Chromium heeds only its last `--disable-features`, so ours must repeat those that Playwright turns off. */
const PLAYWRIGHTS = `AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
  DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
  NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView
  TcpPortRandomizationWin ThirdPartyStoragePartitioning msEdgeUpdateLaunchServicesPreferredVersion msForceBrowserSignIn`;

/** Each window, headless too, loads the address bar's pop-ups as pages: more work than most apps' first screen. */
const OURS = 'WebUIOmniboxPopup WebUIOmniboxAimPopup';

export const DISABLED_FEATURES = `${PLAYWRIGHTS} ${OURS}`.split(/\s+/);
