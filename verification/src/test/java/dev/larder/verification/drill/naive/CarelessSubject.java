package dev.larder.verification.drill.naive;

import dev.larder.verification.drill.history.Aftermath;
import dev.larder.verification.drill.work.Move;
import dev.larder.verification.drill.work.PlainWork;
import dev.larder.verification.drill.work.Post;
import dev.larder.verification.drill.work.Subject;
import dev.larder.verification.drill.work.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.executors.CommandExecutor;
import redis.clients.jedis.util.IOUtils;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;

/** One socket under a lock, which stays in use whatever happens to it. */
public final class CarelessSubject implements Subject, CommandExecutor {

    private final Socket socket;
    private final RedisInputStream in;
    private final RedisOutputStream out;
    private final UnifiedJedis redis = new UnifiedJedis(this, null, RedisProtocol.RESP2, null) {};

    public CarelessSubject(Post post) {
        HostAndPort server = NaiveSubject.serverOf(post);
        try {
            socket = new Socket(server.getHost(), server.getPort());
            socket.setSoTimeout((int) post.timeout().toMillis());
            in = new RedisInputStream(socket.getInputStream());
            out = new RedisOutputStream(socket.getOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    @SuppressWarnings("deprecation") // Its replacement differs only in RESP3.
    public synchronized <T> T executeCommand(CommandObject<T> command) {
        try {
            Protocol.sendCommand(out, command.getArguments());
            out.flush();
            return command.getBuilder().build(Protocol.read(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void prepare() {
        PlainWork.prepare(redis);
    }

    @Override
    public List<Move> moves() {
        return PlainWork.commands(redis);
    }

    @Override
    public Aftermath inspect(Worker worker) {
        return new Aftermath(PlainWork.lists(redis), Map.of(), List.of());
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(socket);
    }
}
