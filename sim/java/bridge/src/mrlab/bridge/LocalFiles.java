package mrlab.bridge;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.task.JobContextImpl;

/** A job's jar and distributed cache, copied to this machine as a node would copy them. */
final class LocalFiles implements Closeable {
  /**
   * Both are lists of paths, one to a line. Each link is in an attempt's working folder, under its own name.
   */
  static final String CLASS_PATH = "mrlab.task.classpath";
  static final String LINKS = "mrlab.task.links";

  private final JobConf conf;
  private final java.nio.file.Path folder;
  private final List<String> classPath = new ArrayList<>();
  private final List<String> links = new ArrayList<>();
  private int copies;

  LocalFiles(JobConf conf, java.nio.file.Path folder) {
    this.conf = conf;
    this.folder = folder;
  }

  /** Also tells the tasks, through the job's settings. */
  void localize() throws IOException {
    if (conf.getJar() == null) {
      classPath.addAll(Driver.classPath);
    } else {
      classPath.addAll(
          ProgramLoader.pathOf(copy(new Path(conf.getJar()), "job.jar"), folder.resolve("unpacked")));
      classPath.addAll(Driver.libraries);
    }
    JobContextImpl job = new JobContextImpl(conf, null);
    localize(job.getCacheFiles(), job.getFileClassPaths(), false, MRJobConfig.CACHE_LOCALFILES);
    localize(job.getCacheArchives(), job.getArchiveClassPaths(), true, MRJobConfig.CACHE_LOCALARCHIVES);
    conf.set(CLASS_PATH, String.join("\n", classPath));
    conf.set(LINKS, String.join("\n", links));
  }

  private void localize(URI[] files, Path[] onClassPath, boolean areArchives, String key) throws IOException {
    if (files == null)
      return;
    List<String> locals = new ArrayList<>();
    for (URI file : files) {
      Path source = new Path(file.getScheme(), file.getAuthority(), file.getPath());
      String name = new Path(file.getFragment() != null ? file.getFragment() : source.getName()).getName();
      java.nio.file.Path local = copy(source, areArchives ? source.getName() : name);
      if (areArchives)
        local = unpack(local.toFile(), name);
      locals.add(local.toString());
      links.add(local.toString());
      if (onClassPath != null
          && Arrays.stream(onClassPath).anyMatch(path -> path.toUri().getPath().equals(file.getPath()))) {
        classPath.add(local.toString());
      }
    }
    conf.setStrings(key, locals.toArray(new String[0]));
  }

  private java.nio.file.Path newPlace(String name) throws IOException {
    return Files.createDirectories(folder.resolve(Integer.toString(copies++))).resolve(name);
  }

  private java.nio.file.Path copy(Path source, String name) throws IOException {
    FileSystem files = source.getFileSystem(conf);
    java.nio.file.Path target = newPlace(name);
    copy(files, files.getFileStatus(source), target);
    return target;
  }

  private static void copy(FileSystem files, FileStatus source, java.nio.file.Path target)
      throws IOException {
    if (source.isDirectory()) {
      Files.createDirectory(target);
      for (FileStatus child : files.listStatus(source.getPath()))
        copy(files, child, target.resolve(child.getPath().getName()));
      return;
    }
    try (InputStream in = files.open(source.getPath())) {
      Files.copy(in, target);
    }
    target.toFile().setExecutable(true);
  }

  private java.nio.file.Path unpack(File archive, String name) throws IOException {
    java.nio.file.Path target = newPlace(name);
    if (archive.getName().matches("(?i).*\\.(zip|jar)")) {
      FileUtil.unZip(archive, Files.createDirectory(target).toFile());
    } else if (archive.getName().matches("(?i).*\\.(tar|tgz|tar\\.gz)")) {
      FileUtil.unTar(archive, target.toFile());
    } else {
      Files.move(archive.toPath(), target);
    }
    return target;
  }

  /**
   * The local files that the job was given with -files and the like: their places in HDFS, by the names to
   * keep them under.
   */
  Map<String, String> shipped() {
    Map<String, String> files = new TreeMap<>();
    java.nio.file.Path here = java.nio.file.Path.of("").toAbsolutePath();
    for (String[] kind :
        new String[][] {{"tmpfiles", "files"}, {"tmpjars", "libjars"}, {"tmparchives", "archives"}}) {
      for (String reference : conf.getStringCollection(kind[0])) {
        URI uri = URI.create(reference);
        if (!"file".equals(uri.getScheme()))
          continue;
        java.nio.file.Path local = java.nio.file.Path.of(uri.getPath()).normalize();
        Path staged = new Path(conf.get(MRJobConfig.MAPREDUCE_JOB_DIR), kind[1]);
        files.put((local.startsWith(here) ? here.relativize(local) : local.getFileName()).toString(),
            staged.toUri().getPath() + "/" + local.getFileName());
      }
    }
    return files;
  }

  @Override
  public void close() {
    FileUtil.fullyDelete(folder.toFile());
  }
}
