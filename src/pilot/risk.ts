import { soundsSecret } from '../core/secrets.ts';
import { quoted } from '../core/text.ts';
import type { Step } from '../steps/definition.ts';
import { labelsFor, planOf, targetsOf } from '../steps/inspect.ts';
import type { View } from './cockpit.ts';

const IRREVERSIBLE =
  /(?<!\p{L})(delete|remove|erase|clear|discard|reset|uninstall|unsubscribe|deactivate|format|pay|buy|purchase|order|subscribe|transfer|donate|send|post|publish|supprimer|effacer|payer|acheter|envoyer|löschen|kaufen|bezahlen|senden|eliminar|borrar|pagar|comprar|enviar|удалить|оплатить)(?!\p{L})|删除|支付|购买|发送|削除|購入/iu;
/** A point this near a line, in screen heights, may land on its control. */
const SAME_ROW = 0.03;

interface Circumstances {
  goal: string;
  view: View;
  /** The label of the field that has the focus. */
  field: string;
  holdsSecret(text: string): boolean;
}

/** Why a person should be asked before this step, if they should. It goes by the step, since a screen may have misled the model. */
export function riskOf(step: Step, { goal, view, field, holdsSecret }: Circumstances): string | undefined {
  const { definition, args } = step;
  if (definition.effect === 'read') return undefined;
  if (definition.effect === 'destructive') return 'it cannot be undone';
  const { types, app } = planOf(step);
  if (Object.values(args).some((value) => typeof value === 'string' && holdsSecret(value)) && !(types && soundsSecret(field))) {
    return 'it would put a secret somewhere other than a password field';
  }
  const address = [args.url, app].find((each) => typeof each === 'string' && URL.canParse(each));
  if (typeof address === 'string' && !goal.includes(address)) return 'the goal does not name that address';
  if (!definition.args.properties.point) return undefined;

  const touched = targetsOf(step).flatMap(({ text, regex, point: [, y] = [] }) =>
    view.lines.filter((line) => {
      if (y !== undefined) return Math.abs(line.y - y) < SAME_ROW;
      // A pattern could mean any line, and a label the line that it is part of.
      return regex !== undefined || line.text.toLowerCase().includes(text?.toLowerCase() ?? '');
    }),
  );
  const risky = [...labelsFor(step).slice(0, 1), ...touched.map(({ text }) => text)].find((label) => IRREVERSIBLE.test(label));
  return risky && `it touches ${quoted(risky)}`;
}
