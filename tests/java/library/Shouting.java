import java.util.Locale;
import java.util.function.UnaryOperator;

/** A class that a job can have only from -libjars. */
public class Shouting implements UnaryOperator<String> {
  @Override
  public String apply(String word) {
    return word.toUpperCase(Locale.ROOT);
  }
}
