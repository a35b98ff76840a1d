public class Solution {
  /** The arguments are the input folder and the output folder. */
  public static void main(String[] arguments) throws Exception {}
}
