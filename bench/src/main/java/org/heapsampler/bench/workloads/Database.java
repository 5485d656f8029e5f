// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.heapsampler.bench.probe.Threads;

/** H2 runs a small shop in memory: transactions that insert and update, and ad hoc reports. */
final class Database implements Program {
  private static final int CUSTOMERS = 300;
  private static final int ORDERS = 1500;
  private static final int ORDERS_PER_REPORT = 25;
  private static final String SCHEMA =
      """
      create table customer(id int primary key, name varchar unique, balance decimal(12, 2));
      create table orders(id int primary key, customer int references customer, placed timestamp);
      create table line(orders int references orders, item int, price decimal(8, 2));
      create index on line(item);
      """;
  private static final List<String> REPORTS =
      List.of(
          "select c.name, count(*), sum(l.price) from customer c join orders o on o.customer = c.id"
              + " join line l on l.orders = o.id where c.id between ? and ? + 20"
              + " group by c.name order by 3 desc",
          "select item, avg(price), rank() over (order by avg(price)) from line"
              + " where item between ? and ? + 30 group by item",
          "select upper(name), balance from customer where name like 'customer ?%'"
              + " and exists (select 1 from orders where customer = customer.id)",
          "select distinct customer, extract(year from placed) from orders"
              + " where id in (select orders from line where item = ?)");

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    Threads.run(
        1,
        () -> {
          Random random = new Random(variant);
          for (int unit = 0; unit < units; unit++) {
            try (Connection shop = DriverManager.getConnection("jdbc:h2:mem:")) {
              trade(shop, random);
            }
          }
        });
  }

  private static void trade(Connection shop, Random random) throws SQLException {
    shop.setAutoCommit(false);
    update(shop, SCHEMA);
    for (int id = 0; id < CUSTOMERS; id++) {
      update(shop, "insert into customer values (?, ?, 0)", id, "customer " + id);
    }
    for (int order = 0; order < ORDERS; order++) {
      int customer = random.nextInt(CUSTOMERS);
      update(shop, "insert into orders values (?, ?, localtimestamp)", order, customer);
      for (int lines = random.nextInt(1, 5); lines > 0; lines--) {
        BigDecimal price = BigDecimal.valueOf(random.nextInt(10_000), 2);
        update(shop, "insert into line values (?, ?, ?)", order, random.nextInt(CUSTOMERS), price);
        update(shop, "update customer set balance = balance - ? where id = ?", price, customer);
      }
      shop.commit();
      if (order % ORDERS_PER_REPORT == 0) {
        for (String report : REPORTS) {
          query(shop, report.replace("?", Integer.toString(customer)));
        }
      }
    }
  }

  private static void update(Connection shop, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = shop.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.execute();
    }
  }

  private static void query(Connection shop, String sql) throws SQLException {
    try (Statement statement = shop.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        rows.getString(1);
      }
    }
  }
}
