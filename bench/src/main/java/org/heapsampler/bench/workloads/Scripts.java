// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import org.heapsampler.bench.probe.Threads;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;

/**
 * Rhino compiles one new script after another to classes, and runs each, as a rules engine does. So
 * new call sites never stop coming, and old ones are unloaded.
 */
final class Scripts implements Program {
  private static final int SCRIPTS_PER_UNIT = 20;

  private static String newScript(SplittableRandom random) {
    return """
      function order(i) { return {id: i, price: (i * %d) %% 97, tags: ['t' + i %% %d, 'all']}; }
      function rule(o) { return o.price > %d && o.tags.indexOf('t1') < 0; }
      function total(sum, o) { return sum + o.price; }
      function label(o) { return (o.id + ':' + o.tags.join('+')).toUpperCase(); }
      var orders = [];
      for (var i = 0; i < 500; i++) orders.push(order(i));
      var chosen = JSON.parse(JSON.stringify(orders.filter(rule)));
      chosen.sort(function (a, b) { return a.price - b.price; });
      chosen.map(label).join().length + chosen.reduce(total, 0);
      """
        .formatted(random.nextInt(1, 97), random.nextInt(3, 9), random.nextInt(30, 60));
  }

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    Threads.run(1, () -> runScripts(new SplittableRandom(variant), units * SCRIPTS_PER_UNIT));
  }

  private static void runScripts(SplittableRandom random, int count) {
    try (Context context = Context.enter()) {
      context.setInterpretedMode(false);
      Scriptable scope = context.initSafeStandardObjects();
      for (int i = 0; i < count; i++) {
        String script = newScript(random);
        if (Context.toNumber(context.evaluateString(scope, script, "rule.js", 1, null)) <= 0) {
          throw new IllegalStateException("the rule chose no order: " + script);
        }
      }
    }
  }
}
