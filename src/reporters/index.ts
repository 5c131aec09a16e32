// Each is a function from `ReportOptions` to a reporter, or to nothing when the options do not ask for it.
export { consoleReporter } from './console.ts';
export { htmlReporter } from './html/index.ts';
export { jsonReporter } from './json.ts';
export { junitReporter } from './junit.ts';
