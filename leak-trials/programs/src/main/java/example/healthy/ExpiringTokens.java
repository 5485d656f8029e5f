// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.healthy;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.heapsampler.trials.support.Traffic;

/** Tokens expire after two seconds, and a sweep twice a second removes them. */
final class ExpiringTokens {
  record Token(int issued, String claims) {}

  static final Map<UUID, Token> tokens = new HashMap<>();

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      int now = traffic.tick();
      for (int i = 0; i < 50; i++) {
        tokens.put(new UUID(now, i), new Token(now, "scope:read ".repeat(400)));
      }
      if (now % 50 == 0) {
        tokens.values().removeIf(token -> now - token.issued() > 200);
      }
    }
  }
}
