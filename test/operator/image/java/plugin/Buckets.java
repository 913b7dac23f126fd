import java.io.IOException;
import java.net.URI;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.FileSystemKind;
import org.apache.flink.core.fs.Path;

/** Serves s3://BUCKET/KEY from the local folder that the property "buckets" names. */
public class Buckets implements FileSystemFactory {
  @Override
  public String getScheme() {
    return "s3";
  }

  @Override
  public FileSystem create(URI uri) {
    return new Bucket(URI.create("s3://" + uri.getAuthority() + "/"));
  }

  static class Bucket extends FileSystem {
    private final FileSystem disk = FileSystem.getLocalFileSystem();
    private final URI uri;

    Bucket(URI uri) {
      this.uri = uri;
    }

    private Path local(Path path) {
      return new Path("file:" + System.getProperty("buckets") + "/" + uri.getAuthority() + path.getPath());
    }

    public URI getUri() { return uri; }
    public Path getWorkingDirectory() { return new Path(uri); }
    public Path getHomeDirectory() { return new Path(uri); }
    public boolean isDistributedFS() { return true; }
    public FileSystemKind getKind() { return FileSystemKind.OBJECT_STORE; }
    public FileStatus getFileStatus(Path path) throws IOException { return new Status(path, disk.getFileStatus(local(path))); }
    public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) { return new BlockLocation[0]; }
    public FSDataInputStream open(Path path) throws IOException { return disk.open(local(path)); }
    public FSDataInputStream open(Path path, int buffer) throws IOException { return open(path); }
    public FSDataOutputStream create(Path path, WriteMode mode) throws IOException { return disk.create(local(path), mode); }
    public boolean delete(Path path, boolean recursive) throws IOException { return disk.delete(local(path), recursive); }
    public boolean mkdirs(Path path) throws IOException { return disk.mkdirs(local(path)); }
    public boolean rename(Path from, Path to) throws IOException { return disk.rename(local(from), local(to)); }

    public FileStatus[] listStatus(Path path) throws IOException {
      FileStatus[] files = disk.listStatus(local(path));
      if (files == null || !getFileStatus(path).isDir()) {
        return files == null ? null : new FileStatus[] {getFileStatus(path)};
      }
      FileStatus[] listed = new FileStatus[files.length];
      for (int i = 0; i < files.length; i++) {
        listed[i] = new Status(new Path(path, files[i].getPath().getName()), files[i]);
      }
      return listed;
    }
  }

  record Status(Path path, FileStatus file) implements FileStatus {
    public Path getPath() { return path; }
    public long getLen() { return file.getLen(); }
    public long getBlockSize() { return file.getBlockSize(); }
    public short getReplication() { return 1; }
    public long getModificationTime() { return file.getModificationTime(); }
    public long getAccessTime() { return file.getAccessTime(); }
    public boolean isDir() { return file.isDir(); }
  }
}
