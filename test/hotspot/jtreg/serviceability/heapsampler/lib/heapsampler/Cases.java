// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Runs many independent cases in one JVM, so that one failure hides no other. */
public final class Cases {
  /** Marks a static method without parameters as a case. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  public @interface Case {}

  private Cases() {}

  /** Runs the named cases of a test, or all of them if none is named, in the order of names. */
  public static void run(Class<?> test, String... names) throws IllegalAccessException {
    List<Method> cases =
        Arrays.stream(test.getDeclaredMethods())
            .filter(method -> method.isAnnotationPresent(Case.class))
            .filter(method -> names.length == 0 || List.of(names).contains(method.getName()))
            .sorted(Comparator.comparing(Method::getName))
            .toList();
    Check.atLeast(Math.max(1, names.length), cases.size(), "cases found");
    List<String> failed = new ArrayList<>();
    for (Method method : cases) {
      long start = System.nanoTime();
      String result = "passed";
      try {
        method.setAccessible(true);
        method.invoke(null);
      } catch (InvocationTargetException e) {
        result = "FAILED";
        failed.add(method.getName());
        e.getCause().printStackTrace(System.out);
      }
      long millis = (System.nanoTime() - start) / 1_000_000;
      System.out.println(result + " " + method.getName() + " (" + millis + " ms)");
    }
    Check.that(failed.isEmpty(), "failed: " + failed);
  }
}
