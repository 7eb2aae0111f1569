import re

from tests.plugins.api.small_index import write_index
from tests.servers import ServerProcess
from tests.shared_data import REPOSITORY


def test_the_plugin_in_the_docs_answers_as_they_say(tmp_path):
    page = (REPOSITORY / "docs" / "plugins.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    (tmp_path / "my_plugins").mkdir()
    (tmp_path / "my_plugins" / "counts.py").write_text(blocks["python"])
    (tmp_path / "counts.yaml").write_text(blocks["yaml"])
    text, path = re.fullmatch(r"curl -d '(.*)' http://[^/]+(\S+)\n", blocks["sh"]).groups()

    index, arguments = write_index(tmp_path / "small.mdx"), ["--config", tmp_path / "counts.yaml"]
    with ServerProcess(tmp_path, dictionary=index, arguments=arguments) as server:
        assert server.post(path, data=text).text == blocks["json"].strip()
        assert server.post(path).json()["detail"] == "send some text"
