from haystack import indexes

from news.models import Story


class StoryIndex(indexes.SearchIndex, indexes.Indexable):
    text = indexes.CharField(document=True, use_template=True)
    title = indexes.CharField(model_attr="title")
    section = indexes.CharField(model_attr="section")

    def get_model(self):
        return Story
