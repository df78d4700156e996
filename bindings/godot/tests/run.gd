extends SceneTree
## Runs each `test_` method of each `*_test.gd` in a world of its own. An argument picks by name.

const Case := preload("case.gd")


## Keeps Godot's errors and warnings, so that a test fails on any that it does not expect.
class Log:
	extends Logger

	var lines: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		# Jolt says this when a busy machine starves its threads.
		if not code.contains("exceeded the maximum number of jobs"):
			lines.append(code + rationale)


func _initialize() -> void:
	var logger := Log.new()
	OS.add_logger(logger)
	var filter := "".join(OS.get_cmdline_user_args())
	var ran := 0
	var failed := 0
	await process_frame
	for file: String in DirAccess.get_files_at("res://tests"):
		if not file.ends_with("_test.gd"):
			continue
		var script: GDScript = load("res://tests/" + file)
		if not script.can_instantiate():
			failed += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if test.begins_with("test_") and (file + test).match("*%s*" % filter):
				ran += 1
				failed += 0 if await _passes(script, test, logger) else 1
	var engine: String = ProjectSettings.get_setting("physics/3d/physics_engine")
	print("%s: %d tests, %d failed" % [engine, ran, failed])
	OS.remove_logger(logger)
	quit(0 if failed == 0 and ran > 0 else 1)


func _passes(script: GDScript, test: String, logger: Log) -> bool:
	logger.lines.clear()
	var faults: Array[String] = []
	var case: Case = script.new()
	case.logged = logger.lines
	case.faults = faults
	root.add_child(case)
	await case.call(test)
	case.queue_free()
	await process_frame
	await process_frame
	faults.append_array(logger.lines)
	print("ok     " if faults.is_empty() else "FAILED ", test)
	for fault: String in faults.slice(0, 6):
		print("         ", fault)
	return faults.is_empty()
