package mrlab.bridge;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import javax.security.auth.Subject;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/** What tools/Prepare.java has Hadoop's client call, in place of slow steps. No job can tell. */
public final class Shortcuts {
  private Shortcuts() {}

  /** Hadoop would start a shell to find out. */
  public static boolean isSetsidSupported() {
    return false;
  }

  /** Hadoop would ask the system, and fail for a user without a name, as in a container. */
  public static UserGroupInformation createLoginUser(Subject subject) {
    return UserGroupInformation.createRemoteUser(System.getenv("HADOOP_USER_NAME"));
  }

  /** Hadoop would load Java's cryptography to make one. */
  public static byte[] getShuffleSecretKey(Credentials credentials) {
    return new byte[0];
  }

  /** Text.toString() would go through a decoder and two buffers, to the same result. */
  public static String decode(byte[] bytes, int start, int length) {
    return new String(bytes, start, length, StandardCharsets.UTF_8);
  }

  /** Hadoop would put a thousand defaults through XSLT. Whoever reads the file has those already. */
  public static void writeXml(Configuration conf, OutputStream out) throws IOException {
    StringBuilder xml = new StringBuilder("<?xml version=\"1.1\"?><configuration>");
    for (Map.Entry<String, String> entry : changedSettings(conf).entrySet()) {
      appendText(xml.append("<property><name>"), entry.getKey());
      appendText(xml.append("</name><value>"), entry.getValue());
      xml.append("</value></property>");
    }
    out.write(xml.append("</configuration>").toString().getBytes(StandardCharsets.UTF_8));
  }

  private static void appendText(StringBuilder xml, String text) {
    for (char letter : text.toCharArray()) {
      if (letter < ' ' || "<>&".indexOf(letter) >= 0)
        xml.append("&#").append((int) letter).append(';');
      else
        xml.append(letter);
    }
  }

  /** Those that do not come from Hadoop's defaults. */
  static Map<String, String> changedSettings(Configuration conf) {
    Map<String, String> changed = new TreeMap<>();
    for (Map.Entry<String, String> entry : conf) {
      String[] sources = conf.getPropertySources(entry.getKey());
      if (sources == null || !sources[sources.length - 1].endsWith("-default.xml"))
        changed.put(entry.getKey(), entry.getValue());
    }
    return changed;
  }
}
