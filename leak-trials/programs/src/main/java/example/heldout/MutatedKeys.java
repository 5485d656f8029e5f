// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.heldout;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.heapsampler.trials.support.Traffic;

/** A retry changes a payment's hash code, so removing it from the active set finds nothing. */
final class MutatedKeys {
  static final class Payment {
    final long id;
    final byte[] request = new byte[4000]; // leak
    int attempts;

    Payment(long id) {
      this.id = id;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Payment that && id == that.id && attempts == that.attempts;
    }

    @Override
    public int hashCode() {
      return 31 * Long.hashCode(id) + attempts;
    }
  }

  // holder: MutatedKeys\.active
  static final Set<Payment> active = ConcurrentHashMap.newKeySet();
  static final Deque<Payment> settling = new ArrayDeque<>();

  public static void main(String[] args) {
    long id = 0;
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 100; i++) {
        Payment payment = new Payment(id++); // leak
        active.add(payment); // leak
        settling.add(payment);
      }
      while (settling.size() > 5000) {
        Payment payment = settling.remove();
        if (payment.id % 8 == 0) {
          payment.attempts++;
        }
        if (!active.remove(payment)) {
          traffic.leaked(4090);
        }
      }
    }
  }
}
