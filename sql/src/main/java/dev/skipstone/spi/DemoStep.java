package dev.skipstone.spi;

/**
 * A further stop at the end of {@code skipstone demo}, found with {@link java.util.ServiceLoader}.
 */
public interface DemoStep {
  /** What to notice, in one sentence. */
  String title();

  /** Shows something of the sample table at this location. */
  void run(String table, Shell shell);
}
