using System;
using Surefoot;

namespace Tests
{
    // A server and a client with a mode in C#. Packets take a frame each way.
    internal sealed class Network
    {
        private const uint Player = 100, Bot = 101;

        private readonly Stage _stage;
        private readonly Game _game;
        private readonly Server _server;
        private readonly Client _client;
        private readonly World _seen;
        private readonly byte[] _buffer = new byte[Constants.MaxMessage];
        private readonly Remote[] _remotes = new Remote[4];
        private Character _onServer;
        private int _frame, _hovers, _echoes;

        private Network(Stage stage)
        {
            _stage = stage;
            _game = stage.Keep(Hover.CreateGame());
            _seen = stage.Keep(stage.World.Copy());
            var terms = stage.Keep(new Terms(60, stage.World, stage.Keep(new Config()), _game));
            _server = stage.Keep(new Server(terms));
            _client = stage.Keep(new Client(terms));
            _server.Add(stage.Keep(new Character(stage.World, new Vec3(-20, 0, 0), game: _game, id: Bot)));
            _server.Show(Bot, new byte[] { 42 });
        }

        internal static void Run()
        {
            using (var stage = new Stage())
            {
                new Network(stage).Test();
            }
            Check.That(NativeObject.LiveCount == 0, "objects were left");
        }

        private void Test()
        {
            Character predicted = _stage.Keep(_client.CreateCharacterHandle());
            Check.Fails(() => predicted.GetData<Tank>(), Status.NotFound, "not played");
            Garbage.IsNoneFrom(Frame);
            Check.That(_client.Info.Phase == Phase.Playing && _client.Stats.Corrections == 0, "it was all predicted");
            Check.That(_hovers > 5 && _echoes > 5, $"{_hovers} hovers and {_echoes} echoes");
            Check.That(predicted.GetData<Tank>().Used == _onServer.GetData<Tank>().Used, "the data agrees");

            int length;
            Check.That(_client.GetRemotes(_seen, _remotes) == 1 && _remotes[0].Mode == "walking", "the bot is seen");
            Check.That(_client.TryGetShown(Bot, _buffer, out length) && length == 1 && _buffer[0] == 42, "it shows");
            _server.KickAll();
            Frame();
            Frame();
            Check.That(_client.Info.Reason == Reason.Closed, _client.Info.ReasonText);
        }

        private void Frame()
        {
            double now = ++_frame / 60.0;
            int length, beat = _frame % 100;
            ulong to;
            while (_server.TryPollPacket(_buffer, out to, out length))
            {
                _client.Receive(new ReadOnlySpan<byte>(_buffer, 0, length), now);
            }
            _client.Update(now);
            for (Tick tick; _client.TryGetNextTick(out tick);)
            {
                _seen.Advance(tick);
                Button buttons = beat / 10 == 2 ? Button.Jump : beat / 10 == 3 ? Button.Game : Button.None;
                _client.Step(_seen, new CharacterInput { Buttons = buttons });
            }
            if (beat == 50)
            {
                _client.Send(new ReadOnlySpan<byte>(_buffer, 0, 3));
            }
            for (CharacterEvent heard; _client.TryPollEvent(out heard);)
            {
                _hovers += heard.Mode == "hovering" ? 1 : 0;
            }
            for (Message message; _client.TryPollMessage(_buffer, out message);)
            {
                _echoes += message.Length == 3 ? 1 : 0;
            }
            _client.GetRemotes(_seen, _remotes);
            while (_client.TryPollPacket(_buffer, out length))
            {
                _server.Receive(7, new ReadOnlySpan<byte>(_buffer, 0, length));
            }
            Serve();
        }

        private void Serve()
        {
            for (ServerEvent next; _server.TryPollEvent(out next);)
            {
                if (next.Kind == ServerEventKind.Asked)
                {
                    _onServer = _stage.Keep(new Character(_stage.World, Vec3.Zero, game: _game, id: Player));
                    _server.Admit(next.Client, _onServer);
                }
            }
            _stage.World.Advance(_server.NextTick);
            _server.Step(_stage.World);
            for (Message message; _server.TryPollMessage(_buffer, out message);)
            {
                _server.Send(message.Client, new ReadOnlySpan<byte>(_buffer, 0, (int)message.Length));
            }
        }
    }
}
