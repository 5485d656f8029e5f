// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A cross-linked graph, in which nearly each object has a path of its own. */
public final class Tangle {
  public static final class Order {
    public Customer buyer;
    public Customer payer;
    public Customer receiver;
  }

  public static final class Customer {
    public Order first;
    public Order open;
    public Order returned;
  }

  private Tangle() {}

  /** Makes so many orders and as many customers, of which most can be reached from the result. */
  public static Order of(int count) {
    Order[] orders = Stream.generate(Order::new).limit(count).toArray(Order[]::new);
    Customer[] customers = Stream.generate(Customer::new).limit(count).toArray(Customer[]::new);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < count; i++) {
      orders[i].buyer = customers[random.nextInt(count)];
      orders[i].payer = customers[random.nextInt(count)];
      orders[i].receiver = customers[random.nextInt(count)];
      customers[i].first = orders[random.nextInt(count)];
      customers[i].open = orders[random.nextInt(count)];
      customers[i].returned = orders[random.nextInt(count)];
    }
    return orders[0];
  }
}
