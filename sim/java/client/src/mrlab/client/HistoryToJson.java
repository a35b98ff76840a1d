package mrlab.client;

import java.io.*;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.shaded.org.apache.avro.Schema;
import org.apache.hadoop.shaded.org.apache.avro.generic.*;
import org.apache.hadoop.shaded.org.apache.avro.io.*;

/** Prints each event of a binary job history as a line of JSON, by the schema that the file itself has. */
public final class HistoryToJson {
  private HistoryToJson() {}

  public static void main(String[] arguments) {
    try (InputStream in = new BufferedInputStream(new FileInputStream(arguments[0]))) {
      lineOf(in);
      Schema schema = new Schema.Parser().parse(lineOf(in));
      BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(in, null);
      Encoder encoder = EncoderFactory.get().jsonEncoder(schema, System.out);
      GenericDatumReader<Object> reader = new GenericDatumReader<>(schema);
      GenericDatumWriter<Object> writer = new GenericDatumWriter<>(schema);
      while (!decoder.isEnd()) {
        writer.write(reader.read(null, decoder), encoder);
        encoder.flush();
      }
    } catch (EOFException endsWithinAnEvent) {
      // So does the history of a job that is still running.
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError damage) {
      System.err.println(damage);
      System.exit(1);
    }
  }

  private static String lineOf(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) line.write(next);
    return line.toString(StandardCharsets.UTF_8);
  }
}
